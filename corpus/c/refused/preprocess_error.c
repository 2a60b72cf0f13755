#error this file stops the preprocessor
