"""`case.yaml`: its model, loading it with messages that name the place, and editing it."""
