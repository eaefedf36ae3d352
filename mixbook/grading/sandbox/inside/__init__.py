"""All of the course that a student's process can see. It needs NumPy alone and holds no key.

Bubblewrap starts it through `pipes`, and Pyodide through `emscripten`.
"""
