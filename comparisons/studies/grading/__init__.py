"""The organiser's side of gradings: rubrics, corrections, planning, imports and scores."""
