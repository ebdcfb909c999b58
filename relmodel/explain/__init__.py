"""The reasons for a verdict: why a claim is false, why there is no instance, and what is hollow."""
