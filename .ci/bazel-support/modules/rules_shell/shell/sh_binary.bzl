def sh_binary(name, **_):
    native.filegroup(name = name)
