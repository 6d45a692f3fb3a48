import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("comparisons", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("files", models.JSONField(default=list)),
                ("by", models.CharField(blank=True, max_length=254)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("is_whole", models.BooleanField(default=False)),
                ("undone_at", models.DateTimeField(null=True)),
                ("counts", models.JSONField(default=dict)),
                ("vote_digests", models.JSONField(default=list)),
                ("undo", models.JSONField(default=dict)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Original",
            fields=[
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="comparisons.answer",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("answered", "It answered"),
                            ("refused", "It refused to answer"),
                            ("failed", "It failed: an error or a time-out"),
                            ("no_text", "No Text"),
                        ],
                        default="answered",
                        max_length=10,
                    ),
                ),
                ("run", models.PositiveIntegerField(default=1)),
                ("condition", models.CharField(blank=True, max_length=200)),
                ("cost", models.FloatField(null=True)),
                ("seconds", models.FloatField(null=True)),
                ("answered_at", models.CharField(blank=True, max_length=200)),
                ("author", models.CharField(blank=True, max_length=200)),
                ("is_paired", models.BooleanField(default=False)),
                ("blinded_under", models.CharField(blank=True, max_length=64)),
                ("edit_count", models.PositiveIntegerField(default=0)),
                ("shape", models.JSONField(default=dict)),
                ("edits", models.JSONField(default=list)),
                ("kept", models.JSONField(default=list)),
                ("by_hand", models.JSONField(default=list)),
                ("contexts", models.JSONField(default=list)),
                ("other", models.JSONField(default=dict)),
                ("text", models.TextField()),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.round",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="vault.import",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(db_index=True, max_length=300)),
                ("reason", models.CharField(max_length=30)),
                ("start", models.PositiveIntegerField()),
                ("end", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("context", models.TextField()),
                ("proposal", models.CharField(max_length=10)),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="flags",
                        to="vault.original",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="System",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("product", "Legal product"),
                            ("chatbot", "General chatbot"),
                            ("model", "Model"),
                            ("lawyer", "Lawyer baseline"),
                        ],
                        max_length=10,
                    ),
                ),
                ("aliases", models.JSONField(default=list)),
                ("domains", models.JSONField(default=list)),
                ("is_staged", models.BooleanField(default=False)),
                ("maker", models.CharField(blank=True, max_length=200)),
                ("model", models.CharField(blank=True, max_length=200)),
                ("settings", models.TextField(blank=True)),
                ("prompt", models.TextField(blank=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.study",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="original",
            name="system",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="originals",
                to="vault.system",
            ),
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("names", models.JSONField()),
                ("choices", models.JSONField(default=dict)),
                ("by", models.CharField(blank=True, max_length=254)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("preview", "Preview"),
                            ("import", "Import"),
                            ("blind", "Blind"),
                            ("rate_again", "Rate Again"),
                            ("audit", "Audit"),
                            ("mail", "Mail"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("language", models.CharField(max_length=10)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("result", models.JSONField(default=dict)),
                ("problems", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.study",
                    ),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="vault.upload",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=300)),
                ("remove", models.BooleanField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.study",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("study", "key"), name="one_decision_a_key")
                ],
            },
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("answer_id", models.UUIDField(null=True)),
                ("by", models.CharField(blank=True, max_length=254)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("imported", "Imported files"),
                            ("import_undone", "Undid an import"),
                            ("removed", "Decided to remove"),
                            ("kept", "Decided to keep"),
                            ("names", "Set a system's other names"),
                            ("system_removed", "Removed a system and its answers"),
                            ("replaced", "Replaced an answer"),
                            ("rule_added", "Added a rule"),
                            ("rule_deleted", "Deleted a rule"),
                            ("undone", "Undid an edit"),
                            ("redone", "Made an edit again"),
                            ("by_hand", "Edited an answer by hand"),
                            ("task", "Changed a task"),
                            ("rated_again", "Had the corrected pairs rated again"),
                            ("described", "Changed a task's tags or details"),
                            ("classes", "Set the systems' classes"),
                            ("settings", "Changed the settings"),
                            ("rubric", "Changed a rubric"),
                            ("corrected", "Corrected a rubric or a reference"),
                            ("rejected", "Rejected a grader's objection"),
                            ("signed_off", "Signed off a task"),
                            ("asked", "Asked a lawyer to sign off a task"),
                            ("practice", "Changed the practice pairs"),
                            ("task_added", "Added a task"),
                            ("invited", "Invited lawyers"),
                            ("organiser", "Invited an organiser"),
                            ("new_link", "Made a new personal link"),
                            ("emailed", "Sent a personal link by email"),
                            ("rater", "Changed a lawyer's details"),
                            ("withdrawn", "Ended someone's access"),
                            ("claimed", "Became the study's organiser"),
                            ("opened", "Opened the study"),
                            ("brought_in", "Brought new answers into the rating"),
                            ("excluded", "Excluded a lawyer or a task"),
                            ("lifted", "Reversed an exclusion"),
                            ("closed", "Closed the study"),
                            ("exported", "Downloaded a file"),
                            ("looked", "Saw who wrote what"),
                            ("erased", "Erased a lawyer's personal data"),
                            ("archived", "Archived the study"),
                            ("unarchived", "Took the study out of the archive"),
                            ("restored", "Restored the backup made at"),
                            ("deleted", "Deleted the study"),
                        ],
                        max_length=20,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.study",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["study", "action"], name="log_by_action")],
            },
        ),
        migrations.CreateModel(
            name="Rule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("phrase", "Remove a phrase"),
                            ("stock", "Remove a phrase where it stands alone"),
                            ("domain", "Remove a website"),
                            ("protected", "Protect a term"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.CharField(max_length=300)),
                ("replacement", models.CharField(blank=True, max_length=300)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.study",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("study", "kind", "text"), name="one_rule")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="system",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="system_name"),
        ),
        migrations.AddConstraint(
            model_name="original",
            constraint=models.UniqueConstraint(
                fields=("round", "task", "system", "run", "condition"), name="one_answer_a_cell"
            ),
        ),
    ]
