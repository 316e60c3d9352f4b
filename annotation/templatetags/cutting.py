from django import template

from annotation.recordings.cutting import cutting_summary

register = template.Library()
register.simple_tag(cutting_summary)
