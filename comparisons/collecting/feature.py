from comparisons.collecting import importing, opening
from comparisons.collecting.urls import urlpatterns
from comparisons.studies.features import Feature
from comparisons.vault.models import Job

FEATURE = Feature(
    urls=urlpatterns,
    next_steps={25: opening.answers_to_collect},
    blockers=opening.blockers,
    opening_warnings=opening.opening_warnings,
    jobs={Job.Kind.COLLECTED: importing.job},
)
