const reference = document.getElementById("reference");
// Without a validator, the page sends nothing to another site.
SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, validatorUrl: null, deepLinking: true, docExpansion: "list" });
