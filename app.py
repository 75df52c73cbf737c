"""BayesLab's entry point: `streamlit run app.py`."""

from bayeslab.ui.shell import navigate

navigate().run()
