"""All that needs Keras: the network, its losses, training, and the export to ONNX."""
