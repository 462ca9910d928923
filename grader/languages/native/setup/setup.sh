command -v g++ >/dev/null || install_packages g++ || dnf install -y gcc-c++ libasan libubsan
