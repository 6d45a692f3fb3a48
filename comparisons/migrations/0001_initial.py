import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import comparisons.models.study


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("text", models.TextField()),
                ("html", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("email", models.EmailField(blank=True, db_index=True, max_length=254)),
                ("pseudonym", models.CharField(max_length=200)),
                ("is_arbiter", models.BooleanField(default=False)),
                ("is_active", models.BooleanField(default=True)),
                ("is_excluded", models.BooleanField(default=False)),
                ("is_erased", models.BooleanField(default=False)),
                ("was_organiser", models.BooleanField(default=False)),
                ("quota", models.PositiveIntegerField(null=True)),
                ("consented_at", models.DateTimeField(null=True)),
                ("introduced_at", models.DateTimeField(null=True)),
                ("password", models.CharField(blank=True, max_length=200)),
                ("language", models.CharField(blank=True, max_length=10)),
                ("jurisdictions", models.JSONField(default=list)),
                ("practice_areas", models.JSONField(default=list)),
                ("languages", models.JSONField(default=list)),
                ("years", models.PositiveSmallIntegerField(null=True)),
                ("sitting", models.IntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(default=1)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open for rating"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("is_from_elsewhere", models.BooleanField(default=False)),
                ("seed", models.BigIntegerField(default=comparisons.models.study.new_seed)),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("both", "Compare pairs, and grade each answer"),
                            ("gradings", "Only grade each answer"),
                            ("pairs", "Only compare pairs"),
                        ],
                        default="both",
                        max_length=10,
                    ),
                ),
                ("scale_rows", models.JSONField(default=list)),
                ("checks_citations", models.BooleanField(default=False)),
                ("pairs_per_task", models.PositiveIntegerField(blank=True, null=True)),
                ("independent_seats", models.PositiveSmallIntegerField(default=2)),
                (
                    "escalation",
                    models.CharField(
                        choices=[
                            ("any", "On any difference"),
                            ("opposite", "Only when they chose opposite winners"),
                        ],
                        default="any",
                        max_length=10,
                    ),
                ),
                ("arbiters_only", models.BooleanField(default=False)),
                ("quota", models.PositiveIntegerField(null=True)),
                ("repeat_percent", models.PositiveSmallIntegerField(default=0)),
                (
                    "pair_choice",
                    models.CharField(
                        choices=[
                            ("balanced", "Balanced: every system equally often"),
                            ("information", "By expected information: close rivals more often"),
                        ],
                        default="balanced",
                        max_length=12,
                    ),
                ),
                ("planned_at_votes", models.PositiveIntegerField(default=0)),
                ("reasons", models.JSONField(default=comparisons.models.study.ready_reasons)),
                ("shows_reference", models.BooleanField(default=False)),
                (
                    "style",
                    models.CharField(
                        choices=[("house", "House style"), ("as-written", "As written")],
                        default="house",
                        max_length=10,
                    ),
                ),
                ("source_marks", models.BooleanField(default=True)),
                ("opened_at", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Rubric",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("rows", models.JSONField(default=list)),
                ("reference", models.TextField(blank=True)),
                ("scales_since", models.PositiveIntegerField(default=1)),
                ("by", models.CharField(blank=True, max_length=254)),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("priority", models.IntegerField()),
                ("sitting", models.IntegerField()),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="comparisons.answer",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="comparisons.answer",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comparisons",
                        to="comparisons.round",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Grading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("authorities", models.JSONField(default=list)),
                ("priority", models.IntegerField()),
                ("sitting", models.IntegerField()),
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="comparisons.answer",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gradings",
                        to="comparisons.round",
                    ),
                ),
                (
                    "rubric",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="gradings",
                        to="comparisons.rubric",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Grade",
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
                            ("independent", "independent"),
                            ("escalation", "escalation"),
                            ("draft", "draft"),
                            ("late", "late"),
                            ("superseded", "superseded"),
                            ("excluded", "excluded"),
                            ("void", "void"),
                        ],
                        max_length=12,
                    ),
                ),
                ("given_as", models.CharField(blank=True, max_length=12)),
                ("bars_its_rater", models.BooleanField(default=False)),
                ("marks", models.JSONField(default=dict)),
                ("objected", models.JSONField(default=list)),
                ("comment", models.TextField(blank=True)),
                ("seconds", models.FloatField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "grading",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grades",
                        to="comparisons.grading",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="grades",
                        to="comparisons.rater",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Practice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("choice", models.CharField(max_length=10)),
                ("explanation", models.TextField()),
                (
                    "comparison",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="practice",
                        to="comparisons.comparison",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="practices",
                        to="comparisons.round",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="answer",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answers",
                to="comparisons.round",
            ),
        ),
        migrations.CreateModel(
            name="Objection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("criterion", models.CharField(blank=True, max_length=200)),
                ("ruled_at", models.DateTimeField(null=True)),
                ("ruled_by", models.CharField(blank=True, max_length=254)),
                ("reason", models.TextField(blank=True)),
                (
                    "grade",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="objections",
                        to="comparisons.grade",
                    ),
                ),
                (
                    "correction",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="upheld",
                        to="comparisons.rubric",
                    ),
                ),
                (
                    "rubric",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="objections",
                        to="comparisons.rubric",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("independent", "Independent"),
                            ("escalation", "Escalation"),
                            ("practice", "Practice"),
                            ("repeat", "Repeat"),
                        ],
                        max_length=12,
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                ("swapped", models.BooleanField()),
                ("priority", models.IntegerField()),
                ("sitting", models.IntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("held", "Held"),
                            ("voted", "Voted"),
                            ("cancelled", "Cancelled"),
                            ("void", "Void"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("shown_at", models.DateTimeField(null=True)),
                ("held_until", models.DateTimeField(null=True)),
                ("returned_at", models.DateTimeField(null=True)),
                ("voted_at", models.DateTimeField(null=True)),
                (
                    "comparison",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="comparisons.comparison",
                    ),
                ),
                (
                    "grading",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="comparisons.grading",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="seats",
                        to="comparisons.rater",
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="comparisons.round",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="grade",
            name="seat",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="grades",
                to="comparisons.seat",
            ),
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(allow_unicode=True, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("public_title", models.CharField(blank=True, max_length=200)),
                (
                    "desk_key",
                    models.CharField(
                        default=comparisons.models.study.new_desk_key, max_length=12, unique=True
                    ),
                ),
                ("guidelines", models.TextField(blank=True)),
                ("consent_text", models.TextField(blank=True)),
                ("matching", models.JSONField(default=dict)),
                ("is_sample", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("archived_at", models.DateTimeField(null=True)),
                ("deleted_at", models.DateTimeField(null=True)),
                (
                    "organisers",
                    models.ManyToManyField(related_name="studies", to=settings.AUTH_USER_MODEL),
                ),
            ],
        ),
        migrations.AddField(
            model_name="round",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rounds",
                to="comparisons.study",
            ),
        ),
        migrations.AddField(
            model_name="rater",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="raters",
                to="comparisons.study",
            ),
        ),
        migrations.CreateModel(
            name="Audience",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("needs", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="audiences",
                        to="comparisons.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                ("is_excluded", models.BooleanField(default=False)),
                ("is_practice", models.BooleanField(default=False)),
                ("is_staged", models.BooleanField(default=False)),
                (
                    "split",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("private", "Private"),
                            ("validation", "Validation"),
                            ("demo", "Demo"),
                        ],
                        max_length=10,
                    ),
                ),
                ("author", models.CharField(blank=True, max_length=200)),
                ("good_law_on", models.CharField(blank=True, max_length=10)),
                ("review_by", models.CharField(blank=True, max_length=10)),
                ("tags", models.JSONField(default=dict)),
                ("question", models.TextField()),
                ("reworded", models.TextField(blank=True)),
                ("html", models.TextField()),
                ("facts", models.TextField(blank=True)),
                ("facts_html", models.TextField(blank=True)),
                ("reference", models.TextField(blank=True)),
                ("reference_html", models.TextField(blank=True)),
                (
                    "audience",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="tasks",
                        to="comparisons.audience",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="comparisons.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Skip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "why",
                    models.CharField(
                        choices=[
                            ("later", "Later"),
                            ("field", "Not my field"),
                            ("conflict", "Conflict of interest"),
                            (
                                "problem",
                                "Something is wrong with this task or its reference answer",
                            ),
                        ],
                        max_length=10,
                    ),
                ),
                ("comment", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "comparison",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="comparisons.comparison",
                    ),
                ),
                (
                    "grading",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="comparisons.grading",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="comparisons.rater",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="comparisons.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignOff",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by", models.CharField(blank=True, max_length=254)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("is_approved", models.BooleanField(default=False)),
                ("comment", models.TextField(blank=True)),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "rater",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sign_offs",
                        to="comparisons.rater",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sign_offs",
                        to="comparisons.task",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="seat",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="seats",
                to="comparisons.task",
            ),
        ),
        migrations.AddField(
            model_name="rubric",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rubrics",
                to="comparisons.task",
            ),
        ),
        migrations.AddField(
            model_name="grading",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="gradings",
                to="comparisons.task",
            ),
        ),
        migrations.CreateModel(
            name="Exclusion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                ("by", models.CharField(max_length=254)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("lifted_by", models.CharField(blank=True, max_length=254)),
                ("lifted_at", models.DateTimeField(null=True)),
                (
                    "rater",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exclusions",
                        to="comparisons.rater",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exclusions",
                        to="comparisons.study",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exclusions",
                        to="comparisons.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=200)),
                ("is_readable", models.BooleanField()),
                ("html", models.TextField(blank=True)),
                ("data", models.BinaryField()),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="comparisons.task",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="comparison",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="comparisons",
                to="comparisons.task",
            ),
        ),
        migrations.AddField(
            model_name="answer",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answers",
                to="comparisons.task",
            ),
        ),
        migrations.CreateModel(
            name="Vote",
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
                            ("independent", "independent"),
                            ("escalation", "escalation"),
                            ("automatic", "automatic"),
                            ("practice", "practice"),
                            ("repeat", "repeat"),
                            ("late", "late"),
                            ("superseded", "superseded"),
                            ("excluded", "excluded"),
                            ("void", "void"),
                        ],
                        max_length=12,
                    ),
                ),
                ("imported_kind", models.CharField(blank=True, max_length=12)),
                ("is_replaced", models.BooleanField(default=False)),
                (
                    "choice",
                    models.CharField(
                        choices=[
                            ("first", "First"),
                            ("second", "Second"),
                            ("tie", "Tie"),
                            ("both_bad", "Both Bad"),
                        ],
                        max_length=10,
                    ),
                ),
                ("swapped", models.BooleanField(default=False)),
                ("seconds", models.FloatField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("first_reasons", models.JSONField(default=list)),
                ("second_reasons", models.JSONField(default=list)),
                ("comment", models.TextField(blank=True)),
                (
                    "comparison",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="comparisons.comparison",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="votes",
                        to="comparisons.rater",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="votes",
                        to="comparisons.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Guess",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("words", models.TextField(blank=True)),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guesses",
                        to="comparisons.answer",
                    ),
                ),
                (
                    "vote",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guesses",
                        to="comparisons.vote",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Bar",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "answer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="comparisons.answer",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bars",
                        to="comparisons.rater",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("rater", "answer"), name="one_bar")
                ],
            },
        ),
        migrations.AddIndex(
            model_name="grade",
            index=models.Index(fields=["grading", "rater"], name="grade_on_grading"),
        ),
        migrations.AddConstraint(
            model_name="grade",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind__in", ["independent", "escalation"])),
                fields=("seat",),
                name="one_counted_grade_a_seat",
            ),
        ),
        migrations.AddConstraint(
            model_name="grade",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "draft")), fields=("grading", "rater"), name="one_draft"
            ),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="round_number"),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(
                condition=models.Q(("email", ""), _negated=True),
                fields=("study", "email"),
                name="rater_email",
            ),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(
                fields=("study", "pseudonym"), name="rater_pseudonym"
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="task_key"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["round", "state", "priority"], name="seat_queue"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("returned_at__isnull", False)),
                fields=["round", "state", "returned_at"],
                name="seat_returned",
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(fields=["comparison", "rater"], name="seat_on_comparison"),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("grading__isnull", False)),
                fields=["grading"],
                name="seat_on_grading",
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("rater__isnull", False)),
                fields=["rater", "state", "kind", "task"],
                name="seat_of_rater",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("kind__in", ("independent", "escalation")),
                    ("state__in", ["open", "held", "voted"]),
                ),
                fields=("comparison", "position"),
                name="one_seat_a_position",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                condition=models.Q(
                    ("rater__isnull", False),
                    ("kind__in", ("independent", "escalation")),
                    ("state__in", ["open", "held", "voted"]),
                ),
                fields=("comparison", "rater"),
                name="one_seat_a_rater",
            ),
        ),
        migrations.AddConstraint(
            model_name="rubric",
            constraint=models.UniqueConstraint(fields=("task", "version"), name="rubric_version"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("task", "name"), name="document_name"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["comparison", "rater"], name="vote_on_comparison"),
        ),
        migrations.AddIndex(
            model_name="vote",
            index=models.Index(fields=["seat", "rater"], name="vote_in_seat"),
        ),
        migrations.AddConstraint(
            model_name="vote",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind__in", ("independent", "escalation"))),
                fields=("seat",),
                name="one_counted_vote_a_seat",
            ),
        ),
    ]
