from comparisons.planner import budgets
from comparisons.planner.urls import urlpatterns
from comparisons.studies.features import Feature

FEATURE = Feature(
    urls=urlpatterns,
    next_steps={24: budgets.plan_to_choose},
    opening_warnings=budgets.opening_warnings,
)
