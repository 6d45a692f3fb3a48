import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotators", "0001_initial"),
        ("comparisons", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="rater",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="comparisons.rater",
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="study",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="comparisons.study",
            ),
        ),
        migrations.AddField(
            model_name="letter",
            name="rater",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="comparisons.rater",
            ),
        ),
        migrations.AddField(
            model_name="letter",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="letters",
                to="comparisons.study",
            ),
        ),
    ]
