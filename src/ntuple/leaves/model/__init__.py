"""Any model that a user brings, as ONNX."""
