from evaluation.figures.results import Results


def methods_paragraph(results: Results, *, shared: bool = False) -> str:
    return ""
