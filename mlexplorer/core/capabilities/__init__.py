"""What a model can offer beyond predictions. Views accept a model by these."""
