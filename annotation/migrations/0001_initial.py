import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import foundation.secrets


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Coder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(help_text="A pseudonym, or the name in an imported table.", max_length=200)),
                ("attributes", models.JSONField(default=dict)),
                (
                    "answered",
                    models.PositiveIntegerField(
                        default=0, help_text="Their stored judgements, counted in the transaction that stores each."
                    ),
                ),
                ("excluded_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("token_digest", models.CharField(max_length=64, null=True, unique=True)),
                ("consent_text", models.TextField(blank=True)),
                ("consented_at", models.DateTimeField(null=True)),
                (
                    "label_order",
                    models.JSONField(default=list, help_text="The labels as this coder sees them, where shuffled."),
                ),
                ("dealt", models.PositiveIntegerField(default=0, help_text="The number of their newest trial.")),
                (
                    "failures",
                    models.PositiveIntegerField(default=0, help_text="How often a clip did not play for them."),
                ),
                (
                    "seen_at",
                    models.DateTimeField(
                        help_text="Their last sign of life, from which their holds expire.", null=True
                    ),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "participant_id",
                    models.CharField(
                        blank=True,
                        help_text="From the recruitment service. It belongs in the payment list alone.",
                        max_length=100,
                    ),
                ),
                (
                    "withdrawn_at",
                    models.DateTimeField(help_text="Set when they ask to be erased, until that is done.", null=True),
                ),
                (
                    "resume_digest",
                    models.CharField(blank=True, help_text="Of their unused one-time resume link.", max_length=64),
                ),
                (
                    "lapsed",
                    models.BooleanField(
                        default=False, help_text="They left unfinished, and their seat went to another."
                    ),
                ),
                (
                    "steps_done",
                    models.JSONField(default=list, help_text="The steps before the trials that they have passed."),
                ),
                (
                    "known_answered",
                    models.PositiveIntegerField(default=0, help_text="Known-answer trials. `answered` has none."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ColumnMapping",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(help_text="What the table holds: judgements, outputs and so on.", max_length=12),
                ),
                ("header", models.CharField(help_text="SHA-256 of the column names.", max_length=64)),
                ("choices", models.JSONField(help_text="Options for the table's reader.")),
                ("confirmed_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Coverage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "quota",
                    models.PositiveIntegerField(
                        help_text="The protocol's, repeated here for the constraint.", null=True
                    ),
                ),
                ("taken", models.PositiveIntegerField(default=0)),
                (
                    "lot",
                    models.FloatField(
                        help_text="A random number, drawn anew whenever `taken` changes. The lowest goes first."
                    ),
                ),
            ],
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
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="Who it is for, or a note. Coders and exports never show it.", max_length=200
                    ),
                ),
                ("secret", models.CharField(default=foundation.secrets.new_secret, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Judgement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", models.CharField(max_length=60)),
                ("secondary_label", models.CharField(blank=True, max_length=60)),
                ("other_text", models.TextField(blank=True)),
                ("mixed", models.BooleanField(help_text="Whether the coder saw more than one emotion.", null=True)),
                ("ratings", models.JSONField(default=dict, help_text="A number for each scale's name.")),
                ("decision_ms", models.FloatField(help_text="Until the final choice of label.", null=True)),
                ("first_choice_ms", models.FloatField(null=True)),
                ("clip_end_ms", models.FloatField(null=True)),
                ("submit_ms", models.FloatField(null=True)),
                ("hidden_ms", models.FloatField(null=True)),
                ("replays", models.PositiveIntegerField(null=True)),
                ("dropped_frames", models.PositiveIntegerField(null=True)),
                ("stalls", models.PositiveIntegerField(null=True)),
                (
                    "timing_flags",
                    models.CharField(
                        blank=True, help_text="Why the times cannot be trusted, space-separated.", max_length=200
                    ),
                ),
                (
                    "surplus",
                    models.BooleanField(
                        default=False, help_text="It came after the clip's quota was filled. Kept, but not counted."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Layer",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("own", "Own"), ("imported", "Imported"), ("final", "Final")], max_length=10
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "version",
                    models.PositiveIntegerField(
                        default=0, help_text="Counts saves. A save names the version that it changes."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("excluded", "Excluded"),
                            ("reinstated", "Reinstated"),
                            ("erased", "Erased"),
                            ("withdrew", "Withdrew"),
                            ("exported", "Exported"),
                            ("shared", "Shared"),
                            ("revoked", "Revoked"),
                            ("added", "Added"),
                            ("changed", "Changed"),
                            ("removed", "Removed"),
                        ],
                        max_length=20,
                    ),
                ),
                ("detail", models.TextField(help_text="To whom or what it was done.")),
                ("reason", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.PositiveSmallIntegerField(choices=[(1, "Viewer"), (2, "Editor"), (3, "Owner")])),
            ],
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("description", models.TextField(blank=True, max_length=5000)),
                ("preset", models.CharField(help_text="The protocol that a new round starts from.", max_length=40)),
                ("labels", models.JSONField(help_text="The scored labels, in order.")),
                (
                    "escape",
                    models.CharField(
                        blank=True, help_text="The label for “none of these”. It is never scored.", max_length=60
                    ),
                ),
                (
                    "scales",
                    models.JSONField(
                        default=list, help_text="Rating scales, each as the fields of `annotation.scheme.Scale`."
                    ),
                ),
                ("simulated", models.BooleanField(default=False)),
                (
                    "revision",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Counts changes to a report's inputs, but for coders' own answers."
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("subject", models.CharField(blank=True, max_length=200)),
                ("task", models.CharField(blank=True, max_length=200)),
                ("video", models.CharField(blank=True, max_length=200)),
                ("poster", models.CharField(blank=True, max_length=200)),
                (
                    "frame_times",
                    models.CharField(
                        blank=True, help_text="When each frame starts: little-endian float64.", max_length=200
                    ),
                ),
                (
                    "thumbnails",
                    models.JSONField(
                        default=dict,
                        help_text="`sheets` (names in storage), `every_s`, `width`, `height`, `columns`, `rows`.",
                    ),
                ),
                ("duration_s", models.FloatField(null=True)),
                ("width", models.PositiveIntegerField(null=True)),
                ("height", models.PositiveIntegerField(null=True)),
                ("frame_rate", models.FloatField(null=True)),
                (
                    "screen_video",
                    models.CharField(blank=True, help_text="A second video, such as a screen capture.", max_length=200),
                ),
                (
                    "screen_offset_s",
                    models.FloatField(default=0, help_text="The second video's time at the recording's first frame."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="RecordingChunk",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("offset", models.PositiveBigIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("crc32", models.PositiveBigIntegerField()),
                ("file", models.CharField(max_length=200)),
            ],
            options={
                "ordering": ["offset"],
            },
        ),
        migrations.CreateModel(
            name="RecordingUpload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("file_name", models.CharField(max_length=500)),
                ("size", models.PositiveBigIntegerField()),
                ("sha256", models.CharField(blank=True, max_length=64)),
                (
                    "received",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Bytes stored, and so the next chunk's offset."
                    ),
                ),
                ("touched_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "name",
                    models.CharField(blank=True, help_text="The recording's. By default, the file's.", max_length=200),
                ),
                ("subject", models.CharField(blank=True, max_length=200)),
                ("task", models.CharField(blank=True, max_length=200)),
                (
                    "screen_offset_s",
                    models.FloatField(default=0, help_text="The second video's time at the recording's first frame."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[("coding", "Coding"), ("self-annotation", "Self Annotation")],
                        default="coding",
                        max_length=20,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("open", "Open"), ("closed", "Closed"), ("imported", "Imported")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("protocol", models.JSONField(default=dict)),
                (
                    "selection",
                    models.JSONField(default=list, help_text="It takes the clips that meet every `Criterion` here."),
                ),
                (
                    "clip_count",
                    models.PositiveIntegerField(
                        default=0, help_text="How many clips it had when it last took some in."
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=foundation.secrets.new_secret,
                        help_text="The secret in the coding link.",
                        max_length=40,
                        unique=True,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "max_coders",
                    models.PositiveIntegerField(help_text="Excluded and lapsed coders do not count.", null=True),
                ),
                (
                    "invitation_only",
                    models.BooleanField(default=False, help_text="Starts as `Preset.invitation_only`."),
                ),
                ("recruitment", models.JSONField(default=dict, help_text="`Recruitment.checked(settings).to_json()`")),
            ],
        ),
        migrations.CreateModel(
            name="Segment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("begin_s", models.FloatField()),
                ("end_s", models.FloatField()),
                ("label", models.CharField(blank=True, max_length=200)),
                ("note", models.TextField(blank=True)),
            ],
            options={
                "ordering": ["begin_s", "end_s", "id"],
            },
        ),
        migrations.CreateModel(
            name="SelfReport",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("interval", models.PositiveIntegerField(help_text="Counts from 1.")),
                ("ratings", models.JSONField(help_text="A whole number for each emotion.")),
                ("text", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Subject",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(help_text="As `Recording.subject` spells it.", max_length=200)),
                ("consent_text", models.TextField(blank=True)),
                ("consented_at", models.DateTimeField(null=True)),
                (
                    "erased",
                    models.BooleanField(
                        default=False, help_text="They withdrew or were erased, and have had no link since."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "number",
                    models.PositiveIntegerField(
                        help_text="Counts a coder's trials. Their browser knows a clip by this alone."
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("unseen", "Unseen"),
                            ("viewed", "Viewed"),
                            ("answered", "Answered"),
                            ("passed", "Passed"),
                        ],
                        default="unseen",
                        max_length=10,
                    ),
                ),
                ("holding", models.BooleanField(default=True, help_text="Whether it holds one of the clip's places.")),
                (
                    "ticket",
                    models.CharField(
                        blank=True, help_text="The random name that a page gave the last viewing.", max_length=40
                    ),
                ),
                (
                    "viewings",
                    models.PositiveIntegerField(default=0, help_text="Replays aside: more than one means a reload."),
                ),
                ("failures", models.PositiveIntegerField(default=0)),
                ("failure", models.CharField(blank=True, help_text="Why it last failed.", max_length=20)),
                ("right_label", models.CharField(blank=True, db_default="", max_length=200)),
                ("given_label", models.CharField(blank=True, db_default="", max_length=200)),
            ],
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("video", "Video"),
                            ("archive", "Archive"),
                            ("clips", "Clips"),
                            ("judgements", "Judgements"),
                            ("coders", "Coders"),
                        ],
                        max_length=12,
                    ),
                ),
                ("name", models.TextField()),
                ("file", models.CharField(max_length=200)),
                ("options", models.JSONField(default=dict)),
                (
                    "question",
                    models.JSONField(help_text="For the column mapper: a table's columns and first rows.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Clip",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=500)),
                (
                    "key",
                    models.CharField(
                        default="", help_text="`annotation.names.clip_key` of the name, to find it by.", max_length=500
                    ),
                ),
                ("emotion", models.CharField(blank=True, max_length=60, verbose_name="intended label")),
                ("condition", models.CharField(blank=True, max_length=200)),
                ("subject", models.CharField(blank=True, max_length=200)),
                ("columns", models.JSONField(default=dict, help_text="The clip table's other columns, as text.")),
                ("video", models.CharField(blank=True, max_length=200)),
                (
                    "silent_video",
                    models.CharField(
                        blank=True, help_text="The same as `video` where that has no sound.", max_length=200
                    ),
                ),
                ("poster", models.CharField(blank=True, max_length=200)),
                (
                    "source_digest",
                    models.CharField(
                        blank=True, help_text="SHA-256 of the file that the video was made from.", max_length=64
                    ),
                ),
                ("duration_s", models.FloatField(null=True)),
                ("width", models.PositiveIntegerField(null=True)),
                ("height", models.PositiveIntegerField(null=True)),
                ("frame_rate", models.FloatField(null=True)),
                ("begin_s", models.FloatField(null=True)),
                ("end_s", models.FloatField(null=True)),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="parts",
                        to="annotation.clip",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="CoderQuality",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "judged",
                    models.PositiveIntegerField(
                        help_text="The judgements behind these figures, surplus ones included."
                    ),
                ),
                ("known_answered", models.PositiveIntegerField(help_text="Known-answer clips that they answered.")),
                ("known_right", models.PositiveIntegerField()),
                ("known_accuracy", models.FloatField(null=True)),
                (
                    "compared",
                    models.PositiveIntegerField(help_text="Their judgements of clips that others judged too."),
                ),
                (
                    "agreement",
                    models.FloatField(
                        help_text="The mean share of a clip's other judgements with their label.", null=True
                    ),
                ),
                (
                    "peer_agreement",
                    models.FloatField(help_text="The others' agreement with each other on those clips.", null=True),
                ),
                (
                    "timed",
                    models.PositiveIntegerField(help_text="Their judgements with a decision time that can be trusted."),
                ),
                ("median_decision_ms", models.FloatField(null=True)),
                ("flagged_trials", models.PositiveIntegerField(help_text="Their judgements with a timing flag.")),
                (
                    "longest_run",
                    models.PositiveIntegerField(
                        help_text="Of one label. Imported judgements have no order.", null=True
                    ),
                ),
                ("commonest_label", models.CharField(blank=True, max_length=60)),
                ("commonest_share", models.FloatField(null=True)),
                (
                    "flags",
                    models.CharField(
                        blank=True, help_text="Reasons to take a closer look, space-separated.", max_length=100
                    ),
                ),
                ("flag_count", models.PositiveSmallIntegerField()),
                (
                    "coder",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="quality", to="annotation.coder"
                    ),
                ),
            ],
        ),
    ]
