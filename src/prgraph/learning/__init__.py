"""The CRF objective, regularisers, the E-step and graph propagation."""
