"""The two-level method of Taha, Khalil and El-shishtawy (2021), PLoS ONE 16(8): e0255661."""
