"""On which TensorFlow releases does this bug happen?"""
