"""Settings to scenes: figures and sentences, with no Streamlit."""
