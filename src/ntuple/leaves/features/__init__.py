"""What a leaf can read of a seat: measures, and the features cut from them."""
