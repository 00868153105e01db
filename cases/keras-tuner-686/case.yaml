title: Leaving a strategy scope fails after clear_session, which a tuner calls for each trial
source: https://github.com/keras-team/keras-tuner/issues/686
tags: [distribute, keras, ecosystem]
devices: 2
checks:
  clear-session:
    title: The tuner's call alone, without the tuner
    script: clear_session.py
    symptom: {raises: IndexError, message: pop from empty list}
    expect:
      bug: 2.3..
