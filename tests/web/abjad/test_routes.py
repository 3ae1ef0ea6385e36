ROUTES = ""
IN_NO_PROJECT = set()
