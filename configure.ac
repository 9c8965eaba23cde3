AC_PREREQ([2.69])
AC_INIT([KII], [0.1.0], [], [kii])
AC_CONFIG_SRCDIR([include/kii/kii.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CFLAGS=-O3 -g}"
AC_PROG_CC
AC_CANONICAL_HOST
AM_PROG_AR
LT_INIT([pic-only])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [false])
AC_ARG_VAR([PYTHON], [the Python that runs the tests; it needs jsonschema])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_DEFUN([KII_MISSING], [AC_MSG_ERROR([$1 is missing; on Debian, scripts/setup installs it])])
AC_OPENMP
AS_IF([test "$ac_cv_prog_c_openmp" = unsupported], [KII_MISSING([OpenMP])])
AC_CHECK_HEADERS([gmp.h csv.h unistr.h xxhash.h], [], [KII_MISSING([$ac_header])])
AC_SUBST([KII_LIBS], ["-lgmp -lcsv -lunistring -lm"])
PKG_CHECK_MODULES([SERVER], [libmicrohttpd >= 0.9.74 jansson >= 2.14], [], [KII_MISSING([libmicrohttpd or jansson])])
AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [do not build kii-mpi, even if MPICH is present])])
AS_IF([test "$with_mpi" != no], [PKG_CHECK_MODULES([MPI], [mpich], [have_mpi=yes], [have_mpi=no])])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [KII_MISSING([cmocka])])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers=LIST], [build with -fsanitize=LIST, and without jemalloc])],
  [], [enable_sanitizers=no])
AS_IF([test "$enable_sanitizers" = no],
  [PKG_CHECK_EXISTS([jemalloc], [], [KII_MISSING([jemalloc])])
   JEMALLOC_LIBS="-Wl,--push-state,--no-as-needed,-ljemalloc,--pop-state"],
  [SANITIZER_FLAGS="-fsanitize=$enable_sanitizers -fno-sanitize-recover=all -DKII_SEPARATE_ALLOCATIONS"])
AC_SUBST([JEMALLOC_LIBS])

AC_ARG_ENABLE([static-command],
  [AS_HELP_STRING([--disable-static-command], [link `kii' to shared libraries only, though it then starts more slowly])])
COMMAND_LIBS="$KII_LIBS $JEMALLOC_LIBS"
AS_IF([test "$enable_static_command" != no && test "$enable_sanitizers" = no],
  [archives="-l:libjemalloc_pic.a -l:libgmp.a -l:libcsv.a -l:libunistring.a -lm"
   AC_CHECK_LIB([m], [mallctl], [COMMAND_LIBS=$archives], [], [$archives -pthread])])
AC_SUBST([COMMAND_LIBS])
AC_SUBST([SANITIZER_FLAGS])
AM_CONDITIONAL([SANITIZED], [test "$enable_sanitizers" != no])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])

AC_CONFIG_FILES([Makefile kii.pc])
AC_OUTPUT
