from annotation.models import Study


def study_hold(study: Study) -> None:
    """Hold the study's row until the transaction ends, without putting its reports out of date."""
    study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))
