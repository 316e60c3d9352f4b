"""The coder page's own words. `Protocol.words` replaces any of them by key, keeping the {placeholders}."""

PAGE_WORDS = {
    "agree": "I agree",
    "start": "Start",
    "next": "Next",
    "continue": "Continue",
}
