import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0002_initial"),
        ("evaluation", "0001_initial"),
        ("foundation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="foundation.job"
            ),
        ),
        migrations.AddField(
            model_name="outputupload",
            name="job",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="output_upload",
                to="foundation.job",
            ),
        ),
        migrations.AddField(
            model_name="outputupload",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="output_uploads", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="outputupload",
            name="user",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="job",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="report", to="foundation.job"
            ),
        ),
        migrations.AddField(
            model_name="report",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="reports", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="report",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="document", to="evaluation.report"
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="classifier",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="evaluation.classifier",
            ),
        ),
        migrations.AddField(
            model_name="run",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="evaluation.outputupload"
            ),
        ),
        migrations.AddField(
            model_name="score",
            name="clip",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="scores", to="annotation.clip"
            ),
        ),
        migrations.AddField(
            model_name="score",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="scores", to="evaluation.run"
            ),
        ),
        migrations.AddField(
            model_name="share",
            name="created_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="share",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="foundation.job"
            ),
        ),
        migrations.AddField(
            model_name="share",
            name="report",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="evaluation.report"
            ),
        ),
        migrations.AddField(
            model_name="share",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="shares", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="worddecision",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="word_decisions", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="wordlist",
            name="study",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="word_list", to="annotation.study"
            ),
        ),
        migrations.AddConstraint(
            model_name="classifier",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="classifier_name_once"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(
                condition=models.Q(("file", "")), fields=("study", "key"), name="one_pending_report"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("classifier", "upload"), name="run_once"),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(fields=("run", "pooling", "clip"), name="scored_once"),
        ),
    ]
