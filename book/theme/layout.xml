<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="yes" title="Start"/>
    <tab type="pages" visible="yes" title="Contents" intro="The lessons, their examples, and the manual."/>
    <tab type="filelist" visible="yes" title="Reference" intro="The contracts, and the headers that an exercise may include."/>
  </navindex>
  <file>
    <detaileddescription title="Overview"/>
    <sourcelink visible="yes"/>
    <memberdecl>
      <classes visible="yes" title=""/>
      <defines title=""/>
      <typedefs title=""/>
      <enums title=""/>
      <functions title=""/>
      <variables title=""/>
    </memberdecl>
    <memberdef>
      <defines title=""/>
      <typedefs title=""/>
      <enums title=""/>
      <functions title=""/>
      <variables title=""/>
    </memberdef>
  </file>
  <class>
    <detaileddescription title="Overview"/>
    <includes visible="yes"/>
    <memberdecl>
      <publictypes title=""/>
      <publicmethods title=""/>
      <publicstaticmethods title=""/>
      <publicattributes title=""/>
      <publicstaticattributes title=""/>
    </memberdecl>
    <memberdef>
      <typedefs title=""/>
      <constructors title=""/>
      <functions title=""/>
      <variables title=""/>
    </memberdef>
  </class>
  <directory>
    <memberdecl>
      <dirs visible="yes"/>
      <files visible="yes"/>
    </memberdecl>
  </directory>
</doxygenlayout>
