from django.db import models

from annotation.models import Study


class WordList(models.Model):
    """A study's own list. A study without one uses the shipped list."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="word_list")
    categories = models.JSONField(help_text="Each with its `name`, its `words`, and the `label` they mean, if any.")


class WordDecision(models.Model):
    """What a person said that one free text means. The text is personal data, and goes with its last coder."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="word_decisions")
    text = models.TextField(help_text="As `answer_key` spells it.")
    label = models.CharField(max_length=60, help_text="The escape label leaves the answers as they are.")
