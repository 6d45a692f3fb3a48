from django.urls import path

from comparisons.results.views import downloads, pairs, products, ranking, raters, tasks

urlpatterns = [
    path("results/classes/", ranking.classes, name="classes"),
    path("results/exclusions/<int:exclusion_id>/lift/", raters.lift, name="lift"),
    path("results/pairs/<int:comparison_id>/", pairs.pair, name="pair"),
    path("results/tasks/<int:task_id>/", tasks.task, name="task-results"),
    path("results/products/<int:system_id>/", products.product, name="product"),
    path("results/results.xlsx", downloads.all_tables, name="workbook"),
    path("results/<slug:kind>.csv", downloads.table, name="download"),
    path("results/<slug:name>.svg", downloads.plot, name="plot"),
]
