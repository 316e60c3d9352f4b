import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
        ("foundation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="columnmapping",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="column_mappings",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="coverage",
            name="clip",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="coverage",
                to="annotation.clip",
            ),
        ),
        migrations.AddField(
            model_name="formertoken",
            name="coder",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="former_tokens", to="annotation.coder"
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="coder",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="invitation", to="annotation.coder"
            ),
        ),
        migrations.AddField(
            model_name="judgement",
            name="clip",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="judgements", to="annotation.clip"
            ),
        ),
        migrations.AddField(
            model_name="judgement",
            name="coder",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="judgements",
                to="annotation.coder",
            ),
        ),
        migrations.AddField(
            model_name="layer",
            name="segmenter",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="layers",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="coder",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="log", to="annotation.coder"
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="log", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="columnmapping",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="column_mappings",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="coder",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="coders",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="clip",
            name="study",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="clips", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="recording",
            name="study",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="recordings",
                to="annotation.study",
            ),
        ),
        migrations.AddField(
            model_name="layer",
            name="recording",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="layers", to="annotation.recording"
            ),
        ),
        migrations.AddField(
            model_name="clip",
            name="recording",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="clips", to="annotation.recording"
            ),
        ),
        migrations.AddField(
            model_name="recordingupload",
            name="job",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="foundation.job"
            ),
        ),
        migrations.AddField(
            model_name="recordingupload",
            name="recording",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="uploads",
                to="annotation.recording",
            ),
        ),
        migrations.AddField(
            model_name="recordingupload",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="recording_uploads", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="recordingchunk",
            name="upload",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="chunks",
                to="annotation.recordingupload",
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="judgement",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="judgements", to="annotation.round"
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="round",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="annotation.round"
            ),
        ),
        migrations.AddField(
            model_name="coverage",
            name="round",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="coverage",
                to="annotation.round",
            ),
        ),
        migrations.AddField(
            model_name="coder",
            name="round",
            field=models.ForeignKey(
                help_text="The round that they joined. Imported coders have none.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="coders",
                to="annotation.round",
            ),
        ),
        migrations.AddField(
            model_name="segment",
            name="layer",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="segments", to="annotation.layer"
            ),
        ),
        migrations.AddField(
            model_name="selfreport",
            name="recording",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="self_reports", to="annotation.recording"
            ),
        ),
        migrations.AddField(
            model_name="subject",
            name="invitation",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="subject",
                to="annotation.invitation",
            ),
        ),
        migrations.AddField(
            model_name="subject",
            name="recordings",
            field=models.ManyToManyField(related_name="raters", to="annotation.recording"),
        ),
        migrations.AddField(
            model_name="subject",
            name="round",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="subjects",
                to="annotation.round",
            ),
        ),
        migrations.AddField(
            model_name="selfreport",
            name="subject",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="self_reports",
                to="annotation.subject",
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="clip",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="trials", to="annotation.clip"
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="coder",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="trials",
                to="annotation.coder",
            ),
        ),
        migrations.AddField(
            model_name="trial",
            name="round",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="trials",
                to="annotation.round",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="job",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="upload", to="foundation.job"
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.CreateModel(
            name="QualityCheck",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                (
                    "version",
                    models.CharField(
                        blank=True, help_text="The state of the study that they describe.", max_length=120
                    ),
                ),
                ("as_of", models.DateTimeField(null=True)),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="foundation.job"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("study", "user"), name="member_once"),
        ),
        migrations.AddConstraint(
            model_name="columnmapping",
            constraint=models.UniqueConstraint(fields=("study", "kind", "header"), name="mapping_once"),
        ),
        migrations.AddConstraint(
            model_name="recording",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="recording_name_once"),
        ),
        migrations.AddConstraint(
            model_name="layer",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "own")), fields=("recording", "segmenter"), name="one_own_layer"
            ),
        ),
        migrations.AddConstraint(
            model_name="layer",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "final")), fields=("recording",), name="one_final_layer"
            ),
        ),
        migrations.AddIndex(
            model_name="clip",
            index=models.Index(fields=["study", "key"], name="clip_key"),
        ),
        migrations.AddConstraint(
            model_name="clip",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="clip_name_once"),
        ),
        migrations.AddConstraint(
            model_name="recordingchunk",
            constraint=models.UniqueConstraint(fields=("upload", "offset"), name="chunk_once"),
        ),
        migrations.AddConstraint(
            model_name="round",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="round_name_once"),
        ),
        migrations.AddIndex(
            model_name="judgement",
            index=models.Index(
                condition=models.Q(("other_text", ""), _negated=True), fields=["round", "label"], name="free_text"
            ),
        ),
        migrations.AddConstraint(
            model_name="judgement",
            constraint=models.UniqueConstraint(fields=("coder", "clip", "round"), name="judged_once"),
        ),
        migrations.AddIndex(
            model_name="coverage",
            index=models.Index(fields=["round", "taken", "lot"], name="least_covered_first"),
        ),
        migrations.AddConstraint(
            model_name="coverage",
            constraint=models.UniqueConstraint(fields=("clip", "round"), name="clip_in_round_once"),
        ),
        migrations.AddConstraint(
            model_name="coverage",
            constraint=models.CheckConstraint(
                condition=models.Q(("taken__lte", models.F("quota"))), name="never_over_quota"
            ),
        ),
        migrations.AddConstraint(
            model_name="coder",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="coder_name_once"),
        ),
        migrations.AddConstraint(
            model_name="coder",
            constraint=models.UniqueConstraint(
                condition=models.Q(("participant_id", ""), _negated=True),
                fields=("round", "participant_id"),
                name="one_coder_an_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="segment",
            constraint=models.CheckConstraint(
                condition=models.Q(("begin_s__gte", 0), ("end_s__gt", models.F("begin_s"))),
                name="segment_runs_forwards",
            ),
        ),
        migrations.AddConstraint(
            model_name="subject",
            constraint=models.UniqueConstraint(fields=("round", "name"), name="subject_once"),
        ),
        migrations.AddConstraint(
            model_name="selfreport",
            constraint=models.UniqueConstraint(fields=("subject", "recording", "interval"), name="reported_once"),
        ),
        migrations.AddIndex(
            model_name="trial",
            index=models.Index(condition=models.Q(("holding", True)), fields=["round", "coder"], name="holds"),
        ),
        migrations.AddIndex(
            model_name="trial",
            index=models.Index(fields=["clip", "coder"], name="trials_of_clip"),
        ),
        migrations.AddConstraint(
            model_name="trial",
            constraint=models.UniqueConstraint(fields=("coder", "clip"), name="dealt_once"),
        ),
        migrations.AddConstraint(
            model_name="trial",
            constraint=models.UniqueConstraint(fields=("number", "coder"), name="trial_number_once"),
        ),
    ]
