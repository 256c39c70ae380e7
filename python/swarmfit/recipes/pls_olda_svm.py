from sklearn.pipeline import Pipeline
def pls_olda_svm():
    import swarmfit as sf
    return Pipeline([("smooth", sf.MovingAverage()),("derivative", sf.Derivative()),("normalize", sf.Normalize()),("pls", sf.PLS(targets="classes")),("olda", sf.OLDA()),("scale", sf.Standardize()),("svm", sf.SVMClassifier(kernel="linear"))])
