DO RELEASE_LOCK('{{schema}}')
