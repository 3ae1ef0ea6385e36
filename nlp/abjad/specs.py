from nlp.specs import Method

METHODS: tuple[Method, ...] = ()
