"""The only code that runs beside TensorFlow: the standard library of Python 3.7, and no more.

A server takes jobs from the host. For each it forks a supervisor, which isolates itself, starts
the script, enforces the limits and answers with what happened. A warm server has imported
TensorFlow, and the script runs in a fork; under any other it gets a new interpreter.
"""
