"""The default methods of attribution and verification, and the atlas of authors that they measure against."""
