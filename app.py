"""BayesLab's entry point: `streamlit run app.py`."""

# Python also runs this file, under another name, in each of the server's worker processes.
if __name__ == "__main__":
    from bayeslab.ui.shell import navigate

    navigate().run()
