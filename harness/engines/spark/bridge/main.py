"""Serves Spark's optimizer over planlock's command protocol, with more requests to set up its tables and functions."""

import json
import os
import sys


def offset_in(sql, error):
    """Where a parser or analyzer error is, in characters from 0."""
    try:
        line, column = error._origin.line().get(), error._origin.startPosition().get()
    except Exception:
        return 0
    return sum(len(text) + 1 for text in sql.split("\n")[: line - 1]) + column


def message_of(error):
    """The error without its stack trace, and without the plan or excerpt that Spark appends."""
    java = getattr(error, "_origin", None) or getattr(error, "java_exception", None)
    if java is None:
        return str(error)
    try:
        return java.message()
    except Exception:
        while java.getCause() is not None:
            java = java.getCause()
        return (java.getMessage() or java.toString()).split("\n== SQL")[0]


def start(request):
    try:
        from session import Session
    except ImportError as error:
        advice = "Install it with: python -m pip install pyspark, or name another Python in the config"
        raise RuntimeError(f"{sys.executable} cannot load pyspark ({error}). {advice}.")
    return Session(request["settings"], request["scratch"])


def answer(session, request):
    from tables import NotLoaded

    try:
        return getattr(session, request["request"])(request)
    except NotLoaded as lacking:
        return {"notLoaded": lacking.tables}


def serve(replies):
    session = None
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            session = session or start(request)
            reply = answer(session, request)
        except Exception as error:
            if session and not session.is_alive():
                sys.exit("Spark's JVM has ended.")
            reply = {"error": {"message": message_of(error).strip(), "offset": offset_in(request.get("sql", ""), error)}}
        print(json.dumps(reply), file=replies, flush=True)
    if session:
        session.close()


if __name__ == "__main__":
    # Whatever Spark prints goes to stderr, and so stays out of the protocol.
    protocol = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    sys.setrecursionlimit(20_000)
    serve(protocol)
