"""The steps of the method, over tables. Stages, folds and the final model all call these."""
