"""The coder page's own words. `Protocol.words` replaces any of them by key, keeping the {placeholders}."""

PAGE_WORDS = {
    "title": "Judging clips",
    "agree": "I agree",
    "decline": "I do not agree",
    "start": "Start",
    "next": "Next",
    "continue": "Carry on",
    "yes": "Yes",
    "no": "No",
    "optional": "optional",
    "enter_key": "Enter",
    # Before the trials
    "consent_title": "Before you begin",
    "questions_title": "About you",
    "questions_text": "You can leave out any of these.",
    "no_answer": "I would rather not say",
    "instructions_title": "What to do",
    "plays_once": "Each clip plays once, so watch closely.",
    "replay_free": "You can replay each clip.",
    "sound_on": "Turn your sound on.",
    "sound_off": "There is no sound.",
    "answer_after_end": "Answer when it has ended.",
    "keys": "Click your answers, or press the number on each. Backspace goes back a question, and Enter moves on.",
    "return_here": "You can close this page, and carry on later by the same link in this browser.",
    "return_anywhere": "Your link is personal, so do not share it. You can carry on by it later, on any device.",
    "return_by_bookmark": (
        "Your browser blocks site data, so this page's address is now your own. "
        "Bookmark it to carry on later, and do not share it."
    ),
    "word_list_title": "Words for feelings",
    "word_list_text": "Read these before you begin. You need not remember them.",
    "check_title": "Does video play for you?",
    "check_play": "Play the test clip",
    "check_squares": "How many squares did you see?",
    "check_beeps": "How many beeps did you hear?",
    "check_wrong": "That does not match. Play a new test clip and try again.",
    "check_broken": "The test clip did not play. Check your connection, then try again.",
    "check_give_up": "It does not work",
    "check_last": "If you stop here, you cannot take part later. Press the button again to stop.",
    "practice_title": "First, some practice",
    "practice_text": "These answers do not count. After each, you see the answer that was expected.",
    "practice_count": "Practice {number} of {total}",
    "practice_right": "That is the expected answer",
    "practice_wrong": "Another answer was expected",
    "practice_given": "You chose",
    "practice_expected": "Expected",
    "practised_title": "The practice is over",
    "practised_text": "From here on your answers count, and there is no feedback.",
    # Trials
    "trial_title": "Judge this clip",
    "progress": "Progress",
    "count": "Clip {number} of {total}",
    "count_at_most": "Clip {number} of at most {total}",
    "answered": "{number} answered",
    "loading": "Loading the clip…",
    "play": "Play the clip",
    "replay": "Replay",
    "spent": "This clip has already played, and plays only once. Answer from what you saw.",
    "missed": "I did not see it",
    "failed": "That clip did not play properly, so you need not judge it now.",
    "go_on": "Go on",
    "other_text": "Describe it in your own words",
    "mixed": "Did you see more than one emotion?",
    "secondary_label": "A second label, if one fits",
    "no_secondary_label": "No second label",
    "still_to_answer": "Still to answer: {question}",
    "unsaved_one": "1 answer not saved yet",
    "unsaved_many": "{number} answers not saved yet",
    "reconnecting": "Reconnecting…",
    "server_full": "The server has no room for answers just now. Keep this page open: it tries again.",
    "not_stored": "An answer was not stored.",
    "unreachable": "The server cannot be reached. Check your connection, then try again.",
    "break_title": "Time for a break",
    "break_text": "Rest your eyes for as long as you like.",
    "ready_title": "A clip has come free",
    "ready_text": "It plays when you are ready.",
    "connecting_title": "One moment",
    "connecting_text": "Keep this page open while it reaches the server. Nothing that you answered is lost.",
    "wait_title": "Please wait a little",
    "wait_text": (
        "Other people are looking at the last clips. If any come free, they appear here. "
        "It usually takes under five minutes."
    ),
    # Endings
    "done_title": "Thank you",
    "your_code": "Copy this code to the site that sent you here:",
    "hand_back": "Return to the site that sent you",
    "full_title": "No clips are left",
    "full_text": "This study already has all the answers that it needs. Thank you for coming.",
    "closed_title": "This study is not open",
    "closed_text": (
        "Any answers that you gave are saved. If you expected it to be open, ask the person who sent you the link."
    ),
    "stopped_title": "The clips do not play here",
    "stopped_text": (
        "We have to stop. Any answers that you gave are saved. Please tell the person who sent you the link."
    ),
    "moved_title": "You have moved to another browser",
    "moved_text": "The answers that you gave here are saved. Carry on where you opened your resume link.",
    "unknown_title": "Your last answers are not saved",
    "unknown_text": (
        "The study no longer recognises this browser, so they are kept here. Please tell the person who sent you the "
        "link. Reload the page to try again."
    ),
    "unknown_discard": "Discard them and start again",
    "declined_title": "You are not taking part",
    "declined_text": "Nothing about you was stored. You can close this page.",
    "withdraw": "Withdraw",
    "withdraw_title": "Withdraw from this study?",
    "withdraw_text": (
        "All your answers, and your participant id if you have one, are erased for good. "
        "To stop but leave your answers in the study, just close this page."
    ),
    "withdraw_confirm": "Erase my answers",
    "withdraw_cancel": "Stay in the study",
    "withdrawn_title": "You have withdrawn",
    "withdrawn_text": "Your answers are erased. You can close this page.",
    # Coming in
    "resume_title": "Welcome back",
    "resume_text": "Carry on in this browser. This link works once.",
    "refused_title": "This link does not work",
    "id_missing": (
        "It lacks your participant id. Open the study from the site where you signed up for it. "
        "If you did, please tell the researcher."
    ),
    "id_unreplaced": (
        "It has a placeholder, or something unreadable, where your participant id should be. "
        "Open the study from the site where you signed up for it. If you did, please tell the researcher."
    ),
    "id_taken": (
        "Someone has already begun with this participant id. If that was you, open the link in the browser that you "
        "used then, or ask the researcher for a resume link."
    ),
    "invitation_needed": "This study is by invitation. Use the whole of your personal link, or ask the researcher.",
    "resume_used": (
        "This resume link has been used or replaced. Open the study's usual link in the browser where you used it, "
        "or ask the researcher for a new one."
    ),
    "no_seat": "This study has as many people as it needs for now. Thank you for coming.",
    "busy": "Very many people are joining just now. Try again in a minute.",
    "protocol_changed": "The study has changed since this page was loaded. Reload the page and read it again.",
}
