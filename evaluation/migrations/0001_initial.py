import django.db.models.deletion
from django.db import migrations, models

import foundation.secrets


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.CharField(blank=True, max_length=200)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="OutputUpload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("receiving", "Receiving"),
                            ("reading", "Reading"),
                            ("ready", "Ready"),
                            ("needs_scale", "Needs Scale"),
                            ("needs_columns", "Needs Columns"),
                            ("refused", "Refused"),
                            ("unchanged", "Unchanged"),
                            ("read", "Read"),
                        ],
                        default="receiving",
                        max_length=16,
                    ),
                ),
                ("title", models.TextField(blank=True)),
                (
                    "files",
                    models.JSONField(
                        default=list, help_text="Each with its `name`, its `file` in storage and its `digest`."
                    ),
                ),
                (
                    "digest",
                    models.CharField(blank=True, help_text="Of all the files' names and contents.", max_length=64),
                ),
                (
                    "classifier",
                    models.CharField(blank=True, help_text="For files that do not name theirs.", max_length=200),
                ),
                ("scale", models.CharField(blank=True, max_length=20)),
                ("preset", models.CharField(blank=True, max_length=20)),
                ("columns", models.JSONField(default=dict, help_text="{role: column, or null}, as far as stated.")),
                (
                    "label_map",
                    models.JSONField(default=dict, help_text="{name in the files: label, or null}, as far as stated."),
                ),
                (
                    "changed",
                    models.BooleanField(
                        default=False, help_text="Its choices are settled, so no remembered ones apply."
                    ),
                ),
                ("confirmed", models.BooleanField(default=False, help_text="What is read counts.")),
                (
                    "understood",
                    models.JSONField(
                        default=list, help_text="A summary for each classifier, from when it was uploaded."
                    ),
                ),
                (
                    "table",
                    models.JSONField(help_text="The columns and first rows of a table in no known format.", null=True),
                ),
                (
                    "problem",
                    models.TextField(blank=True, help_text="Why the files could not be read, at first or again."),
                ),
                (
                    "basis",
                    models.CharField(
                        blank=True, help_text="A digest of the clips and labels last read against.", max_length=64
                    ),
                ),
                (
                    "revision",
                    models.PositiveBigIntegerField(
                        default=0, help_text="The study's, when `basis` was last found to hold."
                    ),
                ),
                ("frames_file", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(help_text="The same for reports of the same options.", max_length=64)),
                ("options", models.JSONField(help_text="What was asked for, as `ReportOptions` validates it.")),
                (
                    "inputs_version",
                    models.CharField(help_text="The state of the study that it describes.", max_length=50),
                ),
                (
                    "settings",
                    models.JSONField(default=dict, help_text="Every choice behind the figures, the seed among them."),
                ),
                (
                    "fingerprint",
                    models.CharField(blank=True, help_text="SHA-256 of the tables that were evaluated.", max_length=64),
                ),
                ("file", models.CharField(blank=True, max_length=200)),
                ("as_of", models.DateTimeField(help_text="When the study's data were read.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "summary",
                    models.JSONField(help_text="What was understood: format, scale, label mapping and matched clips."),
                ),
                ("precedence", models.PositiveIntegerField(default=0, help_text="A classifier's highest counts.")),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "pooling",
                    models.CharField(
                        blank=True, help_text="Empty for an answer that was uploaded per clip.", max_length=10
                    ),
                ),
                ("label", models.TextField()),
                ("confidence", models.FloatField(null=True)),
                (
                    "shares",
                    models.JSONField(default=dict, help_text="Each scored label's share, where the run has scores."),
                ),
                ("frames", models.PositiveBigIntegerField(null=True)),
                ("frames_with_face", models.PositiveBigIntegerField(null=True)),
                ("several_faces", models.PositiveBigIntegerField(null=True)),
                (
                    "frames_offset",
                    models.PositiveBigIntegerField(
                        help_text="Where they begin in the upload's frames file.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Share",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file", models.CharField(blank=True, max_length=200)),
                ("secret", models.CharField(default=foundation.secrets.new_secret, max_length=64, unique=True)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("as_of", models.DateTimeField(help_text="When the study's data were read.", null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "ended",
                    models.CharField(blank=True, choices=[("revoked", "Revoked"), ("erased", "Erased")], max_length=10),
                ),
                ("ended_at", models.DateTimeField(null=True)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="WordDecision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField(help_text="As `answer_key` spells it.")),
                (
                    "label",
                    models.CharField(help_text="The escape label leaves the answers as they are.", max_length=60),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WordList",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "categories",
                    models.JSONField(help_text="Each with its `name`, its `words`, and the `label` they mean, if any."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Classifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "colour_slot",
                    models.PositiveIntegerField(help_text="Its place in the palette, kept for as long as it exists."),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="classifiers",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
    ]
