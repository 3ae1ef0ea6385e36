"""What users of stylo expect: trees, maps, consensus, rolling attribution, Zeta and General Imposters."""
