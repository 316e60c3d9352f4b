import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0007_recruitment")]

    operations = [
        migrations.RenameField("round", "conditions", "selection"),
        migrations.AlterField(
            "round",
            "selection",
            models.JSONField(default=list, help_text="It takes the clips that meet every `Criterion` here."),
        ),
        migrations.AlterField(
            "round",
            "max_coders",
            models.PositiveIntegerField(null=True, help_text="Excluded and lapsed coders do not count."),
        ),
        migrations.AlterField(
            "coder",
            "lapsed",
            models.BooleanField(default=False, help_text="They left unfinished, and their seat went to another."),
        ),
        migrations.CreateModel(
            name="FormerToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "dealt",
                    models.PositiveIntegerField(help_text="The number of the newest trial that it can have shown."),
                ),
                (
                    "coder",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="former_tokens", to="annotation.coder"
                    ),
                ),
            ],
        ),
    ]
