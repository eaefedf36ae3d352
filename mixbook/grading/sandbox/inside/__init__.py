"""All of the course that a student's process can see. It needs NumPy alone and holds no key.

Only `pipes` depends on the operating system.
"""
