"""All that needs Keras: the network, its losses, training, and the export to ONNX."""

import os

# A step is thousands of small operations. On a CPU they run sooner without oneDNN, and with the
# two directions of a GRU side by side on half of the cores each. A user's own settings stand.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", str(max((os.cpu_count() or 2) // 2, 1)))
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
