from django.utils.translation import gettext_lazy as _

from comparisons.memo import views, weighing
from comparisons.memo.urls import urlpatterns
from comparisons.results.exports.declaring import Export
from comparisons.results.tabs import Tab
from comparisons.studies.features import Feature

FEATURE = Feature(
    urls=urlpatterns,
    tabs=[
        Tab(
            name="memo",
            title=_("Decision memo"),
            address="memo/",
            view=views.memo,
            place="export",
            position=145,
            is_sealed=False,  # `memo_blocks` obeys the seal itself
        ),
    ],
    exports=[
        Export(
            name="weighted",
            title=_("Each product's share, under the memo's weights"),
            make=weighing.weighted_rows,
            applies=weighing.has_weights,
        ),
    ],
)
