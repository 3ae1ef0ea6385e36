"""Public, citable pages. A publication is a copy, and holds nothing that leads back into its project."""
