from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comparisons", "0004_protocols_and_rounds"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="seat",
            name="seat_of_rater",
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("rater__isnull", False)),
                fields=["rater", "state", "kind", "round", "task"],
                name="seat_of_rater",
            ),
        ),
    ]
