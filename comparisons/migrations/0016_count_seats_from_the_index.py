from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("comparisons", "0015_makers"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="seat",
            name="seat_queue",
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                fields=["round", "state", "priority", "kind", "grading", "comparison"],
                name="seat_queue",
            ),
        ),
    ]
