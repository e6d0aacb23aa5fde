# In place of "rest:". See channel.py.
channel.HonestRestInput:
